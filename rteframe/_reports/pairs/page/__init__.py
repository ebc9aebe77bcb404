"""The pages that show pairs. Their templates are `pair.html` and `pairs.html`."""
