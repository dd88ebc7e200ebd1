cd "$DATA"
# It prints the token indented, on a line of its own.
amagi-crm init --admin demo | sed -n 's/^  //p' > token
