"""The course's data, all offline. CREDITS.md gives each set's origin and terms."""

from course.datasets.real import auto_mpg, digit_pair, digits, penguins
from course.datasets.simulated import CREDIT_FEATURES, blobs, credit_lines, rings
from course.datasets.usps import usps_digits

__all__ = [
    "CREDIT_FEATURES",
    "auto_mpg",
    "blobs",
    "credit_lines",
    "digit_pair",
    "digits",
    "penguins",
    "rings",
    "usps_digits",
]
