"""What the grower needs to know about a split criterion."""


class Criterion:
    pass
