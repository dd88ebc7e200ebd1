exec sh gitea.sh web
