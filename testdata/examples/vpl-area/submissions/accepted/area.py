width, height = map(float, input("Sides: ").split())
print("Invalid side!" if min(width, height) < 0 else f"The area is {width * height:g}")
