"""From scores to summaries."""
