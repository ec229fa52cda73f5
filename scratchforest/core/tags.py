"""What scikit-learn's tools ask of an estimator, in the shape of its `Tags`, without importing it."""

from types import SimpleNamespace


def sklearn_tags(role: str | None) -> SimpleNamespace:
    """The tags of a "classifier", "sampler", "transformer" or "clusterer"."""
    classifier = SimpleNamespace(poor_score=False, multi_class=True, multi_label=False)
    transformer = SimpleNamespace(preserves_dtype=["float64"])
    return SimpleNamespace(
        estimator_type=None if role == "transformer" else role,
        target_tags=SimpleNamespace(
            required=role != "clusterer",
            one_d_labels=False,
            two_d_labels=False,
            positive_only=False,
            multi_output=False,
            single_output=True,
        ),
        input_tags=SimpleNamespace(
            one_d_array=False,
            two_d_array=True,
            three_d_array=False,
            sparse=False,
            categorical=False,  # True would mean that only categories are accepted
            string=True,
            dict=False,
            positive_only=False,
            allow_nan=True,
            pairwise=False,
        ),
        transformer_tags=transformer if role == "transformer" else None,
        classifier_tags=classifier if role == "classifier" else None,
        regressor_tags=None,
        array_api_support=False,
        no_validation=False,
        non_deterministic=False,
        requires_fit=True,
        _skip_test=False,
    )
