import numpy as np
import pytest

import scratchforest as sf
from scratchforest.data import catalogue

# Rows, columns, nominal columns, original classes and minority rows, as each set's description gives them.
SETS = {
    "weather": (14, 4, 4, 2, 5),
    "new_thyroid": (215, 5, 0, 3, 35 + 30),
    "satellite": (6435, 36, 0, 6, 626),
    "page_blocks": (5472, 10, 0, 5, 559),
    "musk2": (6598, 166, 0, 2, 1017),
    "abalone": (4177, 8, 1, 28, 364),
    "car": (1728, 6, 6, 4, 69 + 65),
    "ecoli": (336, 7, 0, 8, 35),
    "german_credit": (1000, 20, 13, 2, 300),
    "glass": (214, 9, 0, 6, 17),
    "haberman": (306, 3, 0, 2, 81),
    "hepatitis": (155, 19, 13, 2, 32),
    "hypothyroid": (3163, 25, 18, 2, 151),
    "spectf": (267, 44, 0, 2, 55),
    "vehicle": (846, 18, 0, 4, 212),
    "yeast": (1484, 8, 0, 10, 51),
}


@pytest.mark.parametrize("name", catalogue())
def test_each_set_has_its_published_shape(name):
    data, original = sf.load_dataset(name), sf.load_dataset(name, multiclass=True)
    minority = data.class_counts()["no" if name == "weather" else data.positive]
    assert (*data.X.shape, data.X.nominal.sum(), len(original.class_counts()), minority) == SETS[name]


def test_a_molecule_has_one_label():
    musk = sf.load_dataset("musk2")
    assert len(set(musk.groups)) == len(set(zip(musk.groups, musk.y, strict=True))) == 102


def test_weather_keeps_quinlans_order():
    weather = sf.load_dataset("weather")
    assert weather.X[0].to_rows() == [["sunny", "hot", "high", "false"]]
    assert weather.X.columns[0].categories == ("sunny", "overcast", "rainy")
    assert weather.class_order == ("yes", "no")


def test_a_changed_copy_does_not_reach_the_next_load():
    sf.load_dataset("haberman").X.values[:] = np.nan
    assert not np.isnan(sf.load_dataset("haberman").X.values).any()


def test_a_near_miss_gets_a_suggestion():
    with pytest.raises(sf.InputError, match='Did you mean "page_blocks"'):
        sf.load_dataset("page-blocks")
