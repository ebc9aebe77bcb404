"""Every view of a result: terminal tables, markup, pages and plots."""
