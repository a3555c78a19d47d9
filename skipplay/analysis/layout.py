"""The names and layouts of features, for the code that reads them."""

# With gravity and bass, the thesis's thirteen simple features.
SIMPLE = (
    *("zero_crossings", "rms", "noisiness", "loudness", "percussiveness", "centroid"),
    *("fp_max", "fp_sum", "aggressiveness", "low_dominance", "focus"),
)

QUALITIES = ("bass", "pace", "brightness", "loudness")

# The lengths of the texture's blocks, in order.
TIMBRE_BLOCKS = (19, 210, 105, 105, 78, 48, 96, 16, 36, 21, 105, 105, 35, 21, 21, 20, 30, 30, 55)
RHYTHM_BLOCKS = (96, 96, 160, 24, 96, 64, 120)
BLOCKS = TIMBRE_BLOCKS + RHYTHM_BLOCKS

# What is kept of the network: the mean of its hidden layer, that layer's spread, and the mean of its pooled maps.
HIDDEN = 200
NETWORK_PARTS = (HIDDEN, HIDDEN, 512)

# What the network was trained to tell, in its order.
NETWORK_TAGS = (
    *("rock", "pop", "alternative", "indie", "electronic", "female vocalists", "dance", "00s", "alternative rock"),
    *("jazz", "beautiful", "metal", "chillout", "male vocalists", "classic rock", "soul", "indie rock", "mellow"),
    *("electronica", "80s", "folk", "90s", "chill", "instrumental", "punk", "oldies", "blues", "hard rock", "ambient"),
    *("acoustic", "experimental", "female vocalist", "guitar", "hip-hop", "70s", "party", "country", "easy listening"),
    *("sexy", "catchy", "funk", "electro", "heavy metal", "progressive rock", "60s", "rnb", "indie pop", "sad"),
    *("house", "happy"),
)
