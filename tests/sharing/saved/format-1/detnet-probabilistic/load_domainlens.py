from domainlens import DetNetConfig, DetNetForDomainDetection, DetNetProcessor  # noqa: F401
