"""Figures in a sentence. Rounding must not make a near miss read as perfect."""


def decimal(value: float, digits: int = 2) -> str:
    """With as many more digits as keep a coefficient from reading as 1."""
    shown = next((more for more in range(digits, 7) if not value < 1 <= round(value, more)), digits)
    return f"{value:z,.{shown}f}"


def percent(share: float) -> str:
    """Only all reads as 100%, and only none as 0%."""
    digits = next((digits for digits in range(7) if 0 < round(100 * share, digits) < 100), 0)
    return f"{share:z.{digits}%}"


def offset_unit(scale: str) -> str:
    """Return what a difference between two ratings is measured in."""
    return "steps" if scale == "ordinal" else "points"
