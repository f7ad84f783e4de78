"""What differs between the versions of scikit-learn that are supported."""

from sklearn.linear_model import LogisticRegression

STRENGTH = "alpha" if hasattr(LogisticRegression(), "alpha") else "C"  # alpha from version 1.10


def their_logistic(alpha, **settings):
    """scikit-learn's logistic regression with this strength of penalty."""
    return LogisticRegression(**{STRENGTH: alpha if STRENGTH == "alpha" else 1 / alpha}, **settings)
