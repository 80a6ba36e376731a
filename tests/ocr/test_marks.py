import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import ndimage

from atlasd.parsers.pdf.ocr.scan.graphics import _opened
from atlasd.parsers.pdf.ocr.scan.marks import marks_in

SHAPES = array_shapes(min_dims=2, max_dims=2, max_side=16)
QUICK = settings(derandomize=True, max_examples=60, deadline=None)


@QUICK
@given(arrays(bool, SHAPES))
def test_skipping_blank_rows_changes_no_mark(mask):
    marks = marks_in(mask)
    labels, _ = ndimage.label(mask, np.ones((3, 3)))
    boxes = [[x.start, y.start, x.stop, y.stop] for y, x in ndimage.find_objects(labels)]
    assert (marks.labels == labels).all()
    assert marks.boxes.tolist() == boxes
    assert marks.areas.tolist() == np.bincount(labels.ravel())[1:].tolist()


@QUICK
@given(arrays(np.uint8, SHAPES), st.sampled_from([1, 3, 7, 13, 27]))
def test_the_quick_opening_is_that_of_scipy(rows, length):
    for margin, mode in (("edge", "nearest"), ("constant", "constant")):
        expected = ndimage.grey_opening(rows, (length, 1), mode=mode)
        assert (_opened(rows, length, margin) == expected).all()
