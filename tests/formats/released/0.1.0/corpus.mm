%%MatrixMarket matrix coordinate real general
%latent-tokeniser keep-case=0 keep-digits=0 min-length=2
%latent-words-crc32 3555911751
4 9 19
1 1 1
1 2 1
1 3 1
1 7 1
1 8 1
2 1 1
2 3 1
2 5 1
2 7 1
2 8 1
2 9 1
3 4 1
3 5 1
3 6 2
3 9 1
4 4 1
4 5 1
4 6 1
4 9 1
