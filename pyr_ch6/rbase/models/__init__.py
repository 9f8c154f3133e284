"""Fitted models as R's scripts see them: R's arguments, shapes and names, and positions from 1."""

from pyr_ch6.rbase.models.boosting import *
from pyr_ch6.rbase.models.bootstrap import *
from pyr_ch6.rbase.models.c50 import *
from pyr_ch6.rbase.models.clusters import *
from pyr_ch6.rbase.models.components import *
from pyr_ch6.rbase.models.diagnostics import *
from pyr_ch6.rbase.models.fields import *
from pyr_ch6.rbase.models.fit_tests import *
from pyr_ch6.rbase.models.fitting import *
from pyr_ch6.rbase.models.forests import *
from pyr_ch6.rbase.models.formulas import *
from pyr_ch6.rbase.models.generics import *
from pyr_ch6.rbase.models.hierarchies import *
from pyr_ch6.rbase.models.predicting import *
from pyr_ch6.rbase.models.saving import *
from pyr_ch6.rbase.models.selection import *
from pyr_ch6.rbase.models.settings import *
from pyr_ch6.rbase.models.trees import *
from pyr_ch6.rbase.models.tuning import *
from pyr_ch6.rbase.models.twins import *
