app: editor
-
save [file]: key(ctrl-s)
(close | shut) tab: key(ctrl-w)
