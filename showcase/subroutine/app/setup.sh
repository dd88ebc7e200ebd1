subroutine init --username demo --workspace Studio --instance-name showcase --non-interactive
subroutine token create --title Showcase | grep -om1 'sr_[A-Za-z0-9_-]*' >"$DATA/token"
