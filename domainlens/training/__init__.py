"""Making models: by fitting a detector, or by one Accelerate loop and its objectives."""
