"""Users' files to rows and documents."""
