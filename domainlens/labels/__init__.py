"""Labels: as people write them, as scores give them, and in folds."""
