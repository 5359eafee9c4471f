package edgecase

/**
 * A taught thing that is in view.
 *
 * @property distance in units of the thing's radius, so at most 1. Less is surer.
 */
@ConsistentCopyVisibility
public data class Found internal constructor(val label: String, val distance: Double, val box: Box)
