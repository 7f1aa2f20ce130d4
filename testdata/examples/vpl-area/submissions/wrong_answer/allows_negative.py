# Multiplies a negative side too.
width, height = map(float, input("Sides: ").split())
print(f"The area is {width * height:g}")
