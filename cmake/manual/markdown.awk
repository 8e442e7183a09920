# Turns the output of list_tables into Markdown.

function escape(text) {
    gsub(/[\\|*<`[]/, "\\\\&", text)
    return text
}

/^Table: / {
    print "### `" $2 "`\n"
    next
}

/^Columns:$/ {
    print "| column | type and unit | meaning |\n|---|---|---|"
    next
}

# "  NAME (TYPE, UNIT)  MEANING"
/^  / {
    start = index($0, "(")
    end = index($0, ")  ")
    print "| `" $1 "` | " substr($0, start + 1, end - start - 1) " | " escape(substr($0, end + 3)) " |"
    next
}

{
    print escape($0)
}
