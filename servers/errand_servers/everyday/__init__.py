"""The app of the `everyday` suite: the same services, with plain descriptions and settings that can hide records."""
