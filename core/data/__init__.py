"""Where samples come from: presets and tables."""
