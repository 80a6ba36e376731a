# Hugo with the Book theme.
detect: [div.book-page]

main: [.book-page > article.markdown]
junk:
  selectors:
    - ':is(h1, h2, h3, h4, h5, h6) > a.anchor'
    - article.book-post > div.text-small  # a post's date and tags
    - img.book-icon
skip:
  # Hugo gives a feed to the pages that stand for a folder or a tag, and to no others.
  list of posts:
    select: >-
      head:has(> link[type="application/rss+xml"]) + body
      article.book-post:first-of-type > h2 > a
  section without a text: {select: 'link[type="application/rss+xml"]', max_chars: 0}
code:
  titles: [code.book-codeblock-filename]
admonitions:
  boxes: [.book-hint]
rename:
  - {select: [span.book-badge-value], to: code}  # nothing else parts it from the badge's title
math_in_text: true
