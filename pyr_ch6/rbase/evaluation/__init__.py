"""Splitting, preprocessing and measuring, with the arguments and shapes of caret, caTools, pROC and ROCR."""

from pyr_ch6.rbase.evaluation.confusion import *
from pyr_ch6.rbase.evaluation.cross_table import *
from pyr_ch6.rbase.evaluation.curve_tests import *
from pyr_ch6.rbase.evaluation.curves import *
from pyr_ch6.rbase.evaluation.cutoffs import *
from pyr_ch6.rbase.evaluation.preprocessing import *
from pyr_ch6.rbase.evaluation.splits import *
