"""Playing failed 60-day targets again with one thing changed, to learn what would have saved them."""
