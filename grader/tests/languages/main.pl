use strict;

sub depth { my $n = shift; $n ? depth($n - 1) + 1 : 0 }

my ($task, $n) = split ' ', <STDIN>;
my @kept = $task eq 'fill' ? map { 'x' x (1048576 + $_) } 1 .. $n : ();
print depth($n), "\n";
