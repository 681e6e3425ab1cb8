# The loop of most programs with Ratatui or curses.
# step: ["", "n=0\\."]
# step: ["x", "n=1\\."]
# step: ["x", "n=2\\."]
stty raw -echo
exec perl -e '$| = 1; vec($in, 0, 1) = 1; print "n=0.";
while (1) { sysread(STDIN, $key, 1), print "\rn=", ++$n, "." if select $ready = $in, undef, undef, 0.25 }'
