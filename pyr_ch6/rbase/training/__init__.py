"""caret's ``train``, for the methods that the package's models reproduce."""

from pyr_ch6.rbase.training.comparing import *
from pyr_ch6.rbase.training.control import *
from pyr_ch6.rbase.training.neighbours import *
from pyr_ch6.rbase.training.rankings import *
from pyr_ch6.rbase.training.search import *
