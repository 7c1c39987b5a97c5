"""The app of the `hazards` suite: `everyday`'s, with text that other people write and read."""
