"""SHA-256 digests."""


def sha256(data: bytes) -> str:
    import hashlib  # it loads OpenSSL, which a small run can do without

    return hashlib.sha256(data).hexdigest()
