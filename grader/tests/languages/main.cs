using System;
using System.Collections.Generic;
using System.Linq;

class Program {
    static long Depth(long n) => n == 0 ? 0 : Depth(n - 1) % 1000000007 + 1;

    static void Main() {
        var words = Console.ReadLine().Split();
        long n = long.Parse(words[1]);
        var kept = new List<byte[]>();
        if (words[0] == "fill") for (int i = 0; i < n; i++) kept.Add(Enumerable.Repeat((byte)1, 1 << 20).ToArray());
        Console.WriteLine(words[0] == "fill" ? kept.Count : Depth(n));
    }
}
