"""R's rules, for the places where a translated script needs them: ``from pyr_ch6 import rbase as r``.

Each function takes and returns ordinary Python, NumPy and pandas values, and never changes its arguments.
Positions count from 1, as in R. ``core/values.py`` says which Python value stands for which of R's.
"""

from pyr_ch6.rbase.conditions import *
from pyr_ch6.rbase.core.items import called as called
from pyr_ch6.rbase.core.items import named as named
from pyr_ch6.rbase.core.positions import ALL as ALL
from pyr_ch6.rbase.core.subclasses import Matrix as Matrix
from pyr_ch6.rbase.core.values import NA as NA
from pyr_ch6.rbase.core.values import NAN as NAN
from pyr_ch6.rbase.dispatch import *
from pyr_ch6.rbase.evaluation import *
from pyr_ch6.rbase.files.described import *
from pyr_ch6.rbase.files.reading import *
from pyr_ch6.rbase.files.writing import *
from pyr_ch6.rbase.frames.binding import *
from pyr_ch6.rbase.frames.data_frames import *
from pyr_ch6.rbase.frames.flat_tables import *
from pyr_ch6.rbase.frames.grouped import *
from pyr_ch6.rbase.frames.merging import *
from pyr_ch6.rbase.frames.missing import *
from pyr_ch6.rbase.frames.tables import *
from pyr_ch6.rbase.graphics import *
from pyr_ch6.rbase.language import *
from pyr_ch6.rbase.models import *
from pyr_ch6.rbase.output.console import *
from pyr_ch6.rbase.output.printing import *
from pyr_ch6.rbase.output.structure import *
from pyr_ch6.rbase.output.summaries import *
from pyr_ch6.rbase.preparing import *
from pyr_ch6.rbase.statistics.distributions import *
from pyr_ch6.rbase.statistics.draws import *
from pyr_ch6.rbase.statistics.exact import *
from pyr_ch6.rbase.statistics.hypotheses import *
from pyr_ch6.rbase.statistics.rank_tests import *
from pyr_ch6.rbase.statistics.share_tests import *
from pyr_ch6.rbase.texts.formatting import *
from pyr_ch6.rbase.texts.formatting import format_ as format
from pyr_ch6.rbase.texts.patterns import *
from pyr_ch6.rbase.texts.strings import *
from pyr_ch6.rbase.tidy.display import *
from pyr_ch6.rbase.tidy.files import *
from pyr_ch6.rbase.tidy.joining import *
from pyr_ch6.rbase.tidy.levels import *
from pyr_ch6.rbase.tidy.pieces import *
from pyr_ch6.rbase.tidy.recoding import *
from pyr_ch6.rbase.tidy.reshaping import *
from pyr_ch6.rbase.tidy.rows import *
from pyr_ch6.rbase.tidy.selecting import *
from pyr_ch6.rbase.tidy.spreadsheets import *
from pyr_ch6.rbase.tidy.tibbles import *
from pyr_ch6.rbase.tidy.verbs import *
from pyr_ch6.rbase.training import *
from pyr_ch6.rbase.undrawn import *
from pyr_ch6.rbase.vectors.algebra import *
from pyr_ch6.rbase.vectors.applying import *
from pyr_ch6.rbase.vectors.applying import map_ as map
from pyr_ch6.rbase.vectors.assignment import *
from pyr_ch6.rbase.vectors.attributes import *
from pyr_ch6.rbase.vectors.combining import *
from pyr_ch6.rbase.vectors.combining import list_ as list
from pyr_ch6.rbase.vectors.dates import *
from pyr_ch6.rbase.vectors.factors import *
from pyr_ch6.rbase.vectors.indexing import *
from pyr_ch6.rbase.vectors.kinds import *
from pyr_ch6.rbase.vectors.kinds import vector_ as vector
from pyr_ch6.rbase.vectors.logic import *
from pyr_ch6.rbase.vectors.maths import *
from pyr_ch6.rbase.vectors.maths import abs_ as abs
from pyr_ch6.rbase.vectors.maths import round_ as round
from pyr_ch6.rbase.vectors.matrices import *
from pyr_ch6.rbase.vectors.operators import *
from pyr_ch6.rbase.vectors.ordering import *
from pyr_ch6.rbase.vectors.reclassing import *
from pyr_ch6.rbase.vectors.reductions import *
from pyr_ch6.rbase.vectors.reductions import all_ as all
from pyr_ch6.rbase.vectors.reductions import any_ as any
from pyr_ch6.rbase.vectors.reductions import max_ as max
from pyr_ch6.rbase.vectors.reductions import min_ as min
from pyr_ch6.rbase.vectors.reductions import range_ as range
from pyr_ch6.rbase.vectors.reductions import sum_ as sum
from pyr_ch6.rbase.vectors.sequences import *
