"""From a system and its data to confidences and decisions."""
