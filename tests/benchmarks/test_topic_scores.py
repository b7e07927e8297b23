from topics import Meeting, matched, scores


def test_two_cuts_near_one_boundary_are_one_hit():
    assert matched([4, 5, 20], [5, 12], slack=1) == 1
    assert matched([4, 13], [5, 12], slack=0) == 0


def test_precision_is_of_the_cuts_and_recall_of_the_boundaries():
    assert "4 cuts; exact: P 0.25 R 0.50" in scores([Meeting({}, [5, 12], 30)], [[5, 13, 20, 25]])
