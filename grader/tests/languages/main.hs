import Control.Exception (evaluate)
import qualified Data.ByteString as B

depth :: Int -> Int
depth 0 = 0
depth n = depth (n - 1) `mod` 1000000007 + 1

main :: IO ()
main = do
  [task, n] <- words <$> getLine
  if task == "fill"
    then mapM (\i -> evaluate (B.replicate (1048576 + i) 1)) [1 .. read n] >>= print . length . filter ((== 1) . B.last)
    else print (depth (read n))
