"""Two of the field's data sets, as tasks. They need `pip install reservoirpy`."""

from reservoirpy import datasets


def santa_fe():
    """A chaotic far-infrared laser: data set A of the Santa Fe competition (Weigend 1994).

    It comes with reservoirpy.
    """
    return datasets.santafe_laser()


def vowels():
    """Nine speakers, each saying /ae/ (Kudo, Toyama and Shimbo 1999; doi:10.24432/C5NS47).

    At the first call, reservoirpy downloads it from the UCI repository to ~/reservoirpy-data.
    """
    train, test, train_labels, test_labels = datasets.japanese_vowels(one_hot_encode=False)
    return train, train_labels, test, test_labels
