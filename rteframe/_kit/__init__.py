"""Help for plugin authors: contract checks and package templates."""
