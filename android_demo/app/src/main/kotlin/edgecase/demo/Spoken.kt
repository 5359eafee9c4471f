package edgecase.demo

import android.widget.TextView

/** Sets the text of a live region. TalkBack would read it again if it were set to the same. */
fun TextView.say(words: String) {
    if (text.toString() != words) text = words
}
