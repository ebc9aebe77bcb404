"""Writing blocks for a terminal, or as Markdown, LaTeX or HTML."""
