"""The same jobs as a sensible user would script them with the usual libraries."""
