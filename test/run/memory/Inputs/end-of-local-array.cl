kernel void classifies(global int *out) { out[get_global_id(0)] = 1010; }
