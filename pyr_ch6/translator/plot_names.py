"""R's plotting functions that are not drawn."""

import re

# Any such function counts as a layer of ggplot2's when it is added to something.
LAYER = re.compile(r"(geom|stat|scale|coord|facet|theme|annotation)_\w+|theme|labs|ggtitle|[xy]la?[bi]m?|guides")

_GEOMS = """abline area bar bin2d blank boxplot col contour count curve density density2d density_2d dotplot errorbar
    errorbarh freqpoly hex histogram hline jitter label label_repel line linerange path point pointrange polygon qq
    qq_line raster rect ribbon rug segment smooth step text text_repel tile violin vline"""
_THEMES = "bw classic dark gray grey light linedraw minimal void few economist fivethirtyeight tufte"
_SCALES = "manual brewer gradient gradient2 gradientn discrete continuous grey viridis_c viridis_d"
_OTHERS = """
    ggplot aes aes_string theme labs xlab ylab xlim ylim ggtitle guides annotate facet_wrap facet_grid coord_flip
    coord_fixed coord_equal coord_polar coord_cartesian element_text element_blank element_line element_rect
    stat_smooth stat_summary stat_function stat_ellipse position_dodge position_stack autoplot ggplotly ggpairs ggcorr
    ggscatmat ggparcoord ggcorrplot ggroc ggbiplot ggscatter ggboxplot gghistogram ggdensity ggMarginal featurePlot
    fviz_cluster fviz_eig fviz_pca_biplot fviz_pca_ind fviz_pca_var fviz_contrib vip gg_miss_var vis_miss vis_dat
    plot_ly textGrob tableGrob plot_layout plot_annotation wrap_plots
"""
_IMMEDIATE = """
    corrplot corrplot.mixed corrgram corPlot cor.plot missmap pairs.panels multi.hist chart.Correlation persp image
    contour filled.contour heatmap heatmap.2 pheatmap mosaicplot mosaic assocplot fourfoldplot spineplot cdplot coplot
    stars stripchart dotchart sunflowerplot smoothScatter scatter.smooth symbols qqnorm qqplot biplot screeplot termplot
    interaction.plot plot.ts ts.plot scatterplot scatterplotMatrix scatterplot3d plot3d partimat ldahist truehist
    parcoord eqscplot clusplot vioplot beanplot pie3D plotmeans plotmo MDSplot stem post binnedplot crPlots avPlots
    plot_missing plot_histogram plot_bar plot_density plot_boxplot plot_correlation plot_intro wordcloud
"""
_MASKING = """
    qplot xyplot bwplot densityplot histogram barchart dotplot stripplot splom levelplot contourplot cloud wireframe
    parallelplot qqmath
"""
_ADDITIONS = """
    qqline matlines matpoints rect.hclust theme_set theme_update trellis.par.set transparentTheme grid.newpage
    pushViewport display.brewer.all display.brewer.pal
"""

# Their arguments, other than the data, name columns.
MASKING = tuple(_MASKING.split())

# These give an object, which R draws when it is printed.
OBJECTS = (
    *MASKING,
    *(f"geom_{name}" for name in _GEOMS.split()),
    *(f"theme_{name}" for name in _THEMES.split()),
    *(f"scale_{what}_{name}" for what in ("fill", "color", "colour") for name in _SCALES.split()),
    *(f"scale_{axis}_{name}" for axis in "xy" for name in ("continuous", "discrete", "log10", "reverse")),
    *_OTHERS.split(),
)

# These draw at once.
IMMEDIATE = tuple(_IMMEDIATE.split())

# These show other plots.
ARRANGING = ("ggsave", "grid.arrange", "plot_grid", "ggarrange", "multiplot", "grid.draw", "grid.table")

# These add to a plot, or set the style of later ones.
ADDITIONS = tuple(_ADDITIONS.split())
