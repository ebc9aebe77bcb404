"""The forms that a result can take: terminal tables, markup, pages and plots."""
