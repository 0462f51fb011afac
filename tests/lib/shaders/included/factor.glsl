const uint FACTOR = 7;
