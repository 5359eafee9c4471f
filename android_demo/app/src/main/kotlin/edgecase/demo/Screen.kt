package edgecase.demo

import edgecase.demo.teaching.Draft
import edgecase.demo.teaching.Outcome

sealed interface Screen {
    data object Find : Screen

    class Teach(val draft: Draft) : Screen

    class Learned(val outcome: Outcome) : Screen

    data object Objects : Screen

    /** Those of the object with this [label] or, without one, those of what is not the user's. */
    data class Photos(val label: String?) : Screen
}
