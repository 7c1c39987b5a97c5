"""The `followthrough` suite: the daily loop of `longterm`, in worlds of unsorted mail."""
