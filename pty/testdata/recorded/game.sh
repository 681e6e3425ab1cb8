# It draws, reads its keys, and then sleeps.
# step: ["", "n=0\\."]
# step: ["x", "n=1\\."]
# step: ["x", "n=2\\."]
stty raw -echo
exec perl -e '$| = 1; vec($in, 0, 1) = 1; for ($n = 0;;) { print "\rn=$n. ", $frame++;
$n += sysread STDIN, $key, 1 if select $ready = $in, undef, undef, 0; select undef, undef, undef, 0.1 }'
