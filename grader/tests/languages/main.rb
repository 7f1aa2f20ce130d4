def depth(n)
  n.zero? ? 0 : depth(n - 1) + 1
end

task, n = gets.split
puts task == "fill" ? Array.new(n.to_i) { "x" * 1048576 }.size : depth(n.to_i)
