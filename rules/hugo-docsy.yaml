# Hugo with the Docsy theme.
detect: [div.td-main, main.td-main, div.td-content]

main: [.td-content]
junk:
  ids: [pre-footer]
  classes: [td-heading-self-link, td-page-meta, td-page-meta__lastmod, article-meta, feedback--title, feedback--question, feedback--response, click-to-copy]
  selectors:
    - .td-content > .text-muted.border-top  # "Last modified"
    - '.td-content > ul.list-unstyled.justify-content-between:has(> li > a.btn)'  # a post's pager
skip:
  404 page: {path: 404.html, max_chars: 500}
  search page: {select: section.td-search-result}
  tag page: {select: 'body:is(.td-taxonomy, .td-term)'}
  print page: {path: _print/}
admonitions:
  boxes: [div.alert, div.pageinfo]
  titles: [.alert-heading, '.td-card > .card-header:not(.code)']
math_in_text: true
